"""Messages of any size, and work that is long enough to report."""


def test_pieces_and_reports_change_no_key_and_no_signature(native):
    native.run("pieces")
