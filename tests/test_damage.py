"""A flipped bit in a file of ours is refused, with the file's name, or changes nothing that we read."""

import hashlib
import json
import random
import shutil
import zlib
from dataclasses import replace

import numpy as np
import pytest
import safetensors
import safetensors.numpy
from support import FILINGS, KETTLES, ROOT, path_of

from findsum import FindsumError
from findsum.dataset.store import open_dataset
from findsum.facts import concept_model
from findsum.models.checkpoint import MANIFEST, locate, read_manifest, verify, write_manifest
from findsum.models.narrative import ranker
from findsum.selection import storage
from findsum.storage import files
from findsum.storage.model_files import ModelFile

RELEASED = ROOT / "tests" / "released"
MODELS = {
    "concepts": (concept_model.DEFAULT, concept_model.load_model, concept_model.save_model),
    "selectors": (RELEASED / "selectors.safetensors", storage.load_selectors, storage.save_selectors),
    "ranker": (RELEASED / "ranker.safetensors", ranker.load_ranker, ranker.save_ranker),
}


def refused_flips(path, read, count):
    """Flips one seeded bit at a time, and returns how many of the flips were refused."""
    whole, right, refused, chance = path.read_bytes(), read(), 0, random.Random(0)
    for _ in range(count):
        data = bytearray(whole)
        data[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
        path.write_bytes(data)
        try:
            assert read() == right
        except FindsumError as error:
            assert path.name in str(error) or "upgrade findsum" in str(error)
            refused += 1
    path.write_bytes(whole)
    return refused


@pytest.fixture
def checkpoint(tmp_path):
    folder = shutil.copytree(RELEASED / "checkpoint", tmp_path / "checkpoint")
    write_manifest(folder, read_manifest(folder))
    return folder


@pytest.mark.parametrize("released", [False, True])
def test_a_shard(dataset, tmp_path, released):
    built = open_dataset(shutil.copytree(RELEASED / "dataset" if released else dataset, tmp_path / "copy"))
    assert refused_flips(built.files["roo"]["test"][0], lambda: list(built.pairs("roo", "test")), 300) == 300


def test_building_again_mends_a_shard_and_one_without_a_checksum_opens(dataset, tmp_path, run):
    folder = shutil.copytree(dataset, tmp_path / "copy")
    (shard,) = open_dataset(folder).files["roo"]["test"]
    shard.write_bytes(b"damaged")
    assert run("build", FILINGS, "--output", folder)[0] == 0
    shard.rename(shard.with_name("mine.parquet"))
    (folder / "README.md").write_text((folder / "README.md").read_text().replace(shard.name, "mine.parquet"))
    assert list(open_dataset(folder).pairs("roo", "test")) == list(open_dataset(dataset).pairs("roo", "test"))


def test_a_model_files_header_and_arrays(tmp_path):
    kind, path = ModelFile("model", "findsum_model", 2, "findsum fit", lambda *_: True), tmp_path / "model"
    arrays = {"weights": np.arange(6, dtype=np.float32).reshape(2, 3).T, "features": np.arange(4, dtype=np.uint32)}
    kind.save(path, arrays, {"names": ("revenue", "cost"), "about": {2: 0.5, 10: None}})

    def read():
        return kind.load(path, lambda found, header: (found["weights"].tolist(), *found["features"], header["names"]))

    assert read() == ([[0, 3], [1, 4], [2, 5]], 0, 1, 2, 3, ["revenue", "cost"])
    assert refused_flips(path, read, 1000) > 950


def copy_with_header(source, path, **fields):
    """A model file of format 1, with no checksum but what `fields` gives."""
    with safetensors.safe_open(source, "np") as file:
        ((key, text),) = file.metadata().items()
    header = {name: value for name, value in json.loads(text).items() if name not in ("crc32", "sha256", "checksum")}
    safetensors.numpy.save_file(
        safetensors.numpy.load_file(source), path, {key: json.dumps(header | {"format": 1} | fields)}
    )
    return path


@pytest.mark.parametrize("name", MODELS)
def test_a_model_of_format_1_keeps_its_checksum_and_its_arrays(name, tmp_path):
    (source, load, save), old, new = MODELS[name], tmp_path / "old", tmp_path / "new"
    arrays = safetensors.numpy.load_file(source)
    if name == "concepts":
        crc32 = zlib.crc32(b"".join(arrays[key].tobytes() for key in sorted(arrays)))
        source = copy_with_header(source, tmp_path / "source", crc32=crc32)
    save(load(source), {}, new)
    again = safetensors.numpy.load_file(new)
    assert again.keys() == arrays.keys() and all(again[key].tobytes() == arrays[key].tobytes() for key in arrays)
    for whole in (source.read_bytes(), new.read_bytes()):
        old.write_bytes(whole[:-1] + bytes([whole[-1] ^ 1]))
        with pytest.raises(FindsumError, match=r"old: this is not a .*, or it is damaged"):
            load(old)
    save(load(copy_with_header(source, old)), {}, old)
    assert old.read_bytes() == new.read_bytes()


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json", "generation_config.json", MANIFEST])
def test_a_checkpoints_files(checkpoint, name):
    refused = refused_flips(checkpoint / name, lambda: replace(verify(checkpoint), checksums={}), 100)
    assert refused > 90 if name == MANIFEST else refused == 100


def test_a_damaged_checkpoint_writes_nothing_and_an_edited_one_can_be_let_through(checkpoint, refusal):
    path = checkpoint / "generation_config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"num_beams": 2}))
    assert f"{path}: this file of the checkpoint is damaged" in refusal(
        "summarize", path_of(KETTLES), "--model", checkpoint
    )
    record = json.loads((checkpoint / MANIFEST).read_text())
    del record["checksums"]
    (checkpoint / MANIFEST).write_text(json.dumps(record))
    assert locate(str(checkpoint)) == checkpoint


def test_a_checkpoint_survives_a_windows_checkout(checkpoint):
    before = verify(checkpoint)
    for path in checkpoint.glob("*.json"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert verify(checkpoint) == before and before.checksums.keys() == before.files.keys()


def test_a_rewritten_manifest_does_not_bless_damage(checkpoint):
    (checkpoint / "config.json").write_text("{}")
    write_manifest(checkpoint, replace(read_manifest(checkpoint), test={}))
    with pytest.raises(FindsumError, match=r"config\.json: this file"):
        verify(checkpoint)


def test_a_checkpoints_files_get_the_usual_permissions(tmp_path):
    folder = shutil.copytree(RELEASED / "checkpoint", tmp_path / "checkpoint")
    (folder / "model.safetensors").chmod(0o600)
    (tmp_path / "usual").touch()
    write_manifest(folder, manifest := read_manifest(folder))
    assert {(folder / name).stat().st_mode for name in manifest.files} == {(tmp_path / "usual").stat().st_mode}


def test_a_large_file_is_hashed_once_until_it_changes(tmp_path, monkeypatch):
    calls, digest, path = [], hashlib.file_digest, tmp_path / "weights"
    monkeypatch.setattr(hashlib, "file_digest", lambda *arguments: calls.append(1) or digest(*arguments))
    for byte in (b"a", b"b"):
        files.write_atomically(path, data := byte * 10**7)
        assert {files.file_digest(path) for _ in range(3)} == {hashlib.sha256(data).hexdigest()}
    assert len(calls) == 2
