from app.ui.shell import Shell


def test_a_folder_that_syncs_is_pointed_out_wherever_recordings_go_into_it(qtbot, home):
    shell = Shell()
    qtbot.addWidget(shell)
    notes = shell.recorder.folder.cloud_note, shell.study.chooser.cloud_note
    assert all(note.isHidden() for note in notes)
    shell.recorder.folder.choose(home / "OneDrive/Recordings")
    shell.study.current.open(home / "OneDrive/Study")
    shell.study.close_jobs()
    assert all(not note.isHidden() and "OneDrive" in note.text() for note in notes)
