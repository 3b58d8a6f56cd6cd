"""The engine, which joins the search, the solver and the opening book to choose moves."""
