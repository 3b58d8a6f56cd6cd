"""What the front ends of both games share: questions, progress, numbers and exit statuses."""
