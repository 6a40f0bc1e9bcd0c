from forums.names import Name


def test_a_name_without_a_gender_stays_as_it_is():
    name = Name("Искра")
    assert (name.is_known, name.form("gen"), name.pick("он", "она")) == (False, "Искра", None)


def test_a_correction_holds_only_for_the_spelling_it_was_given_for():
    corrected = {"Валун": {"gen": "Валуна-старшего"}}
    assert Name("Валун", "m", corrected=corrected).form("gen") == "Валуна-старшего"
    assert Name("Валун", "m", corrected=corrected).form("dat") == "Валуну"
    assert Name("Туман", "m", corrected=corrected).form("gen") == "Тумана"


def test_a_copy_keeps_its_number_in_every_form():
    name = Name("Волк из чащи", "m", "Волк", {"Волк": {"dat": "Волчаре"}}).as_called(
        "Волк из чащи 2"
    )
    assert name.form("gen") == "Волка из чащи 2"
    assert name.form("dat", short=True) == "Волчаре 2"
    assert name.form("ins", short=True) == "Волком 2"
