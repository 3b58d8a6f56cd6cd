"""What every long job needs: its budgets, and one way to run it on threads."""
