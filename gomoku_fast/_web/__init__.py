"""The board in the browser. The server keeps no game: each request brings the page's address."""
