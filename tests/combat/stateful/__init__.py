import pytest

pytest.register_assert_rewrite("tests.combat.stateful.table")
