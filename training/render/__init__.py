"""Simulated people whose gaze is known exactly, drawn without OpenGL.

A `Person` (person.py) is drawn at random once: a head is mixed from MakeHuman's shapes, flattened to a relief and
painted, and gets lids, eyeballs, lashes and perhaps glasses. A `Scene` (scene.py) poses that person under some lamps,
and draw.py turns it into a picture. `Desk` (desk.py) adds a screen and a webcam, and is the place to start.

Lengths are in millimetres, and colours are linear BGR. The head's frame has its origin between the eyeballs' pivots,
with x to the person's left, y toward the chin and z into the head.

The models are meant to look right in a small, blurred picture, and are not exact optics. Unless a number says
otherwise, it is a matter of appearance. The order of the random draws decides which person a seed gives, so changing
it changes the training set.
"""
