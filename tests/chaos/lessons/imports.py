"""A teacher imports a bank, and then a corrected file in which every question has changed."""

from tests.chaos.actor import Actor
from tests.loopback import Upload

SIZE = 450  # Three of the importer's batches.
NAME = "Unit"


async def imports(school, server):
    group = server.group(school.new_name("Class"))
    teacher = Actor(school, server, "imports", "Teacher", group)
    teacher.patience = 300  # Each kill sends it back to the start of its step.
    name = school.new_name(NAME)
    await teacher.opens_from(group, "corpus list", lambda: teacher.has_read("no conversations"))

    confirm = await _send(teacher, name, 1, "Import for")
    await teacher.does(lambda: teacher.tap(confirm()), lambda: teacher.button("Release"))
    school.ledger.banks[name] = 1

    compare = await _send(teacher, name, 2, "Update “")
    await teacher.does(lambda: teacher.tap(compare()), lambda: teacher.button("Update it"))
    await teacher.taps("Update it", lambda: not teacher.button("Update it"))
    school.ledger.banks[name] = 2


async def _send(teacher, name, edition, label):
    """Returns what finds that button in the newest preview: sent often, a file ousts its first."""
    gift = "\n\n".join(
        f"::q{number}::What follows {number}?{{={number + 1} ~0 ####Edition {edition}}}"
        for number in range(SIZE)
    )
    file = Upload(f"{name}.gift", gift.encode())

    def offer():
        previews = (m for m in teacher.screens if f"Edition {edition}" in m.text)
        return next((b for m in previews for b in m.buttons if b.label.startswith(label)), None)

    await teacher.does(lambda: teacher.command("bank import", file=file), offer)
    return offer
