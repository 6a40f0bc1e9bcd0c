"""What one field of a line may hold."""

from typing import Annotated

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from pydantic import AfterValidator, Field

from forums import names
from forums.errors import Refusal
from forums.limits import MAX_NAME, MAX_POST_LENGTH, MAX_ROUNDS
from forums.phrases import gettext as _
from forums.records import Json, dump, load
from forums.tokens import PUBLIC_ID_LENGTH


def _web_address(url: str) -> str:
    try:
        if url:
            URLValidator()(url)
    except ValidationError:
        raise Refusal(_("“%(found)s” is not a web address") % {"found": url[:MAX_NAME]}) from None
    return url


def _naming(stored: Json) -> Json:
    return dump(load(names.Name, stored), brief=True)


PublicId = Annotated[str, Field(pattern=f"^[0-9A-Za-z]{{{PUBLIC_ID_LENGTH}}}$")]
Link = Annotated[str, Field(max_length=500), AfterValidator(_web_address)]
Text = Annotated[str, Field(max_length=20_000)]
Values = dict[str, Annotated[str, Field(max_length=200_000)]]
Counter = Annotated[int, Field(ge=0, le=100_000_000)]
ForumNumber = Annotated[int, Field(ge=0, lt=10**12)]
Nick = Annotated[str, Field(max_length=MAX_NAME)]
PostText = Annotated[str, Field(max_length=MAX_POST_LENGTH)]
RoundNumber = Annotated[int, Field(ge=1, le=MAX_ROUNDS + 1)]
ForumLink = Annotated[str, Field(max_length=200), AfterValidator(_web_address)]
Naming = Annotated[Json, AfterValidator(_naming)]
