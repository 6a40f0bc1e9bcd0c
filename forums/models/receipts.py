from django.db import models


class Receipt(models.Model):
    """The last thing that one drawn form saved. Only that form's key finds it and opens it."""

    key_digest = models.CharField(max_length=64, primary_key=True)
    request_digest = models.CharField(max_length=64)
    sealed = models.BinaryField(default=b"")  # empty while a long job is still running
    expires = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"Receipt until {self.expires}"
