from sqlalchemy import bindparam, delete, insert, select, update

from leonardo.core.phrases.tables import synonym_group
from leonardo.core.storage.listing import Listing


def test_rows_are_built_again_exactly_when_they_have_changed(database):
    builds = []

    def build(rows):
        builds.append(rows)
        return sorted(words for _id, words in rows)

    query = select(*synonym_group.c["id", "words"]).filter_by(class_key=bindparam("key"))
    listing = Listing(query, build)
    ours = synonym_group.c.class_key == "9B"
    steps = [
        (select(1), []),
        (insert(synonym_group).values(class_key="9B", language="en", words=("a",)), [("a",)]),
        (update(synonym_group).where(ours).values(words=("A",)), [("A",)]),
        (delete(synonym_group).where(ours), []),
    ]
    for change, expected in steps:
        with database.transaction() as db:
            db.execute(change)
            assert listing(db, {"key": "9B"}) == listing(db, {"key": "9B"}) == expected
    assert len(builds) == 3
