"""The processor time and memory that the largest pictures and pastes take. No targets."""

import re
import subprocess
import sys
import time
from io import BytesIO
from pathlib import Path
from typing import Any

from PIL import Image

from bench import table
from forums.dice.paste import read_paste
from forums.limits import MAX_PASTE_BYTES

PICTURES: dict[str, tuple[str, tuple[int, int], dict[str, Any]]] = {
    "A phone's JPEG": ("RGB", (5760, 4320), {"format": "JPEG"}),
    "Progressive 4:4:4 JPEG": (
        "RGB",
        (5000, 4000),
        {"format": "JPEG", "progressive": True, "subsampling": 0},
    ),
    "PNG with transparency": ("RGBA", (5000, 5000), {"format": "PNG"}),
    "WebP": ("RGBA", (3840, 2400), {"format": "WEBP", "method": 0}),
}
# The process reports on itself, because the peak that its parent is told includes the parent's.
UNPACKING = """
import sys, time
from characters.unpacking import job, pictures
job.serve(pictures.square_webp)
print(time.process_time(), open("/proc/self/status").read(), file=sys.stderr)
"""
PROSE = "Клинок описал дугу, и пыль медленно осела на камни старого двора. " * 8
PASTES = {
    "A paragraph of Russian prose and a mybb.ru tag": f"{PROSE}[dice=7744-1936-11616-36]\n",
    "`d6:1`, the shortest roll": "d6:1 ",
    "`7d20+7d20 : (1111111111)+(1111111111) = 9`, the slowest found": (
        "7d20+7d20 : (1111111111)+(1111111111) = 9\n"
    ),
}


def run(percent: int = 100) -> bool:
    if sys.platform == "linux":
        table.head("Picture", "Megapixels", "Peak memory", "Processor time")
        for name, (mode, size, options) in PICTURES.items():
            Image.new(mode, size).save(saved := BytesIO(), **options)
            table.row(name, round(size[0] * size[1] / 1e6), *_unpacking(saved.getvalue()))
    sizes = [MAX_PASTE_BYTES * percent // 100 // part for part in (4, 1)]
    table.head("Repeated text", *(f"{size >> 10} KB" for size in sizes))
    for name, text in PASTES.items():
        table.row(name, *(_reading(text * (size // len(text.encode()))) for size in sizes))
    return True


def _unpacking(picture: bytes) -> tuple[str, str]:
    command, root = [sys.executable, "-c", UNPACKING], Path(__file__).parents[1]
    said = subprocess.run(command, input=picture, capture_output=True, check=True, cwd=root).stderr
    [kilobytes] = re.findall(rb"VmHWM:\s+(\d+)", said)
    return f"{int(kilobytes) * 1024 / 1e6:.0f} MB", f"{float(said.split()[0]):.1f} s"


def _reading(paste: str) -> str:
    started = time.process_time()
    read_paste(paste)
    return f"{time.process_time() - started:.1f} s"
