from app.study.folder import list_left_out, list_stimuli


def test_everything_that_the_user_put_in_the_folder_is_either_shown_or_named(images):
    for name in ("clip 10.mp4", "clip 9.mp4", "no suffix", ".hidden.png", "._1 wide.png", "Thumbs.db", ".DS_Store"):
        (images / name).touch()
    (images / "more.png").mkdir()
    assert [path.name for path in list_stimuli(images)] == ["1 wide.png", "2 tall.jpg", "10 small.png"]
    assert list_left_out(images) == [".hidden.png", "clip 9.mp4", "clip 10.mp4", "more.png/", "no suffix"]
