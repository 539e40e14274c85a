from wheels import foreign_modules, required_wheels


def test_dependencies_of_dependencies_are_required_and_the_tools_for_training_are_not():
    wheels = required_wheels()
    assert {"mediapipe", "pydantic-core", "shiboken6"} <= set(wheels)
    assert not {"torch", "pandas", "pytest"} & set(wheels)


def test_what_only_a_developer_has_is_foreign():
    foreign = set(foreign_modules(required_wheels()))
    assert {"torch", "pandas", "lxml"} <= foreign
    assert not {"app", "cv2", "PIL", "google"} & foreign
