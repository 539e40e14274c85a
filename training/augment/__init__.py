"""What landmarks, light and webcams do to a clean rendered pair of eyes. `film.py` joins the steps."""
