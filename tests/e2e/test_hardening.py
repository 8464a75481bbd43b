"""The release binary has the protections that the toolchain offers."""

import re

from harness import BINARY, run


def readelf(flag: str) -> str:
    return run("readelf", "--wide", flag, BINARY, env={"LC_ALL": "C"}, check=True).stdout


def segment_flags(kind: str) -> list[str]:
    return [
        flags.replace(" ", "") for flags in re.findall(rf"^ +{kind} (?: *0x\w+)+ ([RWE ]{{3}})", readelf("-l"), re.M)
    ]


def test_it_is_position_independent():
    assert re.search(r"Type: +DYN", readelf("--file-header"))
    assert re.search(r"\(FLAGS_1\).* PIE", readelf("--dynamic"))
    assert "TEXTREL" not in readelf("--dynamic")


def test_relocations_are_done_at_once_and_then_read_only():
    assert segment_flags("GNU_RELRO") == ["R"]
    assert "BIND_NOW" in readelf("--dynamic")


def test_no_memory_is_both_writable_and_executable():
    assert segment_flags("GNU_STACK") == ["RW"]
    assert set(segment_flags("LOAD")) <= {"R", "RE", "RW"}
    assert "RE" in segment_flags("LOAD")


def test_the_stack_is_protected():
    assert "__stack_chk_fail" in readelf("--dyn-syms")


def test_libc_is_fortified():
    imports = set(re.findall(r" UND (\w+)", readelf("--dyn-syms")))
    assert {"__fprintf_chk", "__printf_chk", "__vsnprintf_chk"} <= imports
    assert not {"fprintf", "printf", "sprintf", "gets"} & imports


def test_it_looks_for_libraries_only_where_the_system_does():
    assert not re.search(r"\((RPATH|RUNPATH)\)", readelf("--dynamic"))
