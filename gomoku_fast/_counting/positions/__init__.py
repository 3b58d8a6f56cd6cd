"""The plain method: merge equal positions move by move. It works under any rule."""
