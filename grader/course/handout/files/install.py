import importlib
import os
import shutil
import subprocess
import sys
import urllib.request
import zipfile
from pathlib import Path

# The web address of the handout's zip, or the path of the zip or of its folder.
# Left empty, it is the handout that holds this notebook, or a zip that you upload.
HANDOUT = ""

START = Path(os.environ.setdefault("GRIDMARK_NOTEBOOK_START", os.getcwd()))


def handout_zips() -> list[Path]:
    def is_handout(file: Path) -> bool:
        with zipfile.ZipFile(file) as archive:
            return any(name.endswith("kit/bin/gridmark") for name in archive.namelist())

    return sorted(filter(is_handout, filter(zipfile.is_zipfile, START.glob("*.zip"))), key=os.path.getmtime)


def locate() -> Path:
    if "://" in HANDOUT:
        return Path(urllib.request.urlretrieve(HANDOUT)[0])
    if HANDOUT or (START / "kit").is_dir():
        return START / Path(HANDOUT).expanduser()
    if not handout_zips() and "google.colab" in sys.modules:
        importlib.import_module("google.colab.files").upload()
    zips = handout_zips()
    if not zips:
        raise FileNotFoundError(f"Put the handout's zip in {START}, or set HANDOUT above.")
    return zips[-1]


def launcher_in(handout: Path) -> Path:
    folder = handout
    if not handout.is_dir():
        folder = START / ".gridmark-handout"
        shutil.rmtree(folder, ignore_errors=True)
        shutil.unpack_archive(handout, folder, "zip")
    for program in sorted(folder.glob("**/kit/bin/gridmark")):
        return program.parents[2] / "gridmark"
    raise FileNotFoundError(f"{HANDOUT or handout} is not a gridmark handout.")


os.chdir(START)
launcher = launcher_in(locate())
if not os.access(launcher, os.X_OK):
    launcher.chmod(0o755)
os.environ["PATH"] = f"{launcher.parent}:{os.environ['PATH']}"
# The cells below write here, so that they never replace a file that you have edited elsewhere.
(START / "notebook-files").mkdir(exist_ok=True)
os.chdir(START / "notebook-files")
with subprocess.Popen([launcher, "doctor"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as doctor:
    for line in doctor.stdout or []:
        print(line, end="")
if doctor.returncode != 0:
    raise RuntimeError("gridmark is not ready; the lines above say why.")
