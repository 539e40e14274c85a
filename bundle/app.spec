# PyInstaller runs this when build.py starts it.
from recipe import make_bundle

make_bundle()
