"""Turns what was measured, however little, into Markdown."""

from collections import defaultdict
from collections.abc import Iterable

from stages import FEW_TENSORS, MANY_TENSORS, MODES
from trial import Json

Stages = dict[str, list[Json]]

MISSING = "not measured"
# The stages that have a column in the table of speeds, and its heading.
COLUMNS = {
    **{mode: f"`{mode}`" for mode in MODES},
    "tensors": "`tensors`",
    "pytorch": "PyTorch grid",
}
# With less state than this, a batch may sit in a cache.
CACHED_BYTES = 100_000_000
# The state twice, an action, a grid, a mask, a reward, two flags and the four totals.
TENSOR_STEP_BYTES = 2 * 32 + 8 + 64 + 3 + 4 + 2 + 13


def markdown(record: Json) -> str:
    stages: Stages = defaultdict(list, record["stages"])
    parts = [
        setting(record, stages),
        speeds(stages),
        marks(stages),
        tunings(stages["tuning"]),
        crossovers(stages["crossover"]),
        arenas(stages["arena"]),
        "\n".join(map(gap, record["gaps"])),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def table(heading: list[str], rows: Iterable[list[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in [heading, *rows]]
    rule = "|---|" + "--:|" * (len(heading) - 1)
    return "\n".join([lines[0], rule, *lines[1:]]) if lines[1:] else ""


def millions(result: Json) -> str:
    speed = result["steps_per_second"] / 1e6
    return f"{speed:{',.0f' if speed >= 100 else '.3g'}} ±{result['spread']:.0%}"


def fastest(results: list[Json]) -> Json:
    return max(results, key=lambda result: result["steps_per_second"])


def setting(record: Json, stages: Stages) -> str:
    adapter = "{name} ({kind}; {api}, {driver})".format(**record["adapter"])
    lines = [f"viperpit {record['version']} on {adapter}.", f"{record['machine']}."]
    lines += [
        "`verify` passed: sets of rules {cases}, checksum {checksum}.".format(**verdict)
        for verdict in stages["verify"]
    ] or ["**`verify` has not passed.**"]
    lines += ["PyTorch {version} ran on `{device}`.".format(**it) for it in stages["pytorch"][:1]]
    return "\n".join([*lines, "Speeds are in millions of steps a second, under `torus` 8x8."])


def speeds(stages: Stages) -> str:
    columns = [{result["games"]: millions(result) for result in stages[name]} for name in COLUMNS]
    rows = [
        [f"{games:,}", *(column.get(games, "") for column in columns)]
        for games in sorted({games for column in columns for games in column})
    ]
    return table(["Games", *COLUMNS.values()], rows)


def marks(stages: Stages) -> str:
    large = [it for it in stages["step"] if it["games"] * it["bytes_per_game"] >= CACHED_BYTES]
    share = large[-1]["bandwidth_share"] if large else None
    billion = next((it["ms_per_step"] for it in large if it["games"] == 10**9), None)
    rollout = fastest(stages["rollout"])["steps_per_second"] / 1e9 if stages["rollout"] else None
    tensors = {it["games"]: it for it in stages.get("tensors", [])}
    few, many = tensors.get(FEW_TENSORS, {}), tensors.get(MANY_TENSORS)
    copies = [it["copy_bytes_per_second"] for it in stages["step"][-1:]]
    moved = many["steps_per_second"] * TENSOR_STEP_BYTES / copies[0] if many and copies else None
    called, replayed = (
        1e6 * FEW_TENSORS / few[key] if key in few else None
        for key in ("steps_per_second", "in_a_graph")
    )
    planes = {it["work"]: it["steps_per_second"] for it in stages.get("planes", [])}
    lead = planes["planes"] / planes["jumanji"] if len(planes) == 2 else None
    ppo = next((it["steps_per_second"] / 1e6 for it in stages.get("ppo", [])), None)

    def row(name: str, style: str, mark: float, found: float | None, sign: int = 1) -> list[str]:
        if found is None:
            return [name, style.format(mark), MISSING, ""]
        is_met = sign * found >= sign * mark
        return [name, style.format(mark), style.format(found), "yes" if is_met else "no"]

    rows = [
        row("`step`'s share of a copy's bandwidth, in the largest batch", "{:.0%}", 0.8, share),
        row("A step of a billion games", "{:,.1f} ms", 25, billion, sign=-1),
        row("`rollout`, in billions of steps a second", "{:.3g}", 100, rollout),
        row("`tensors`' share of a copy's bandwidth, with 4 million games", "{:.0%}", 0.6, moved),
        row("A step of 4,096 games with `tensors`, from Python", "{:,.1f} µs", 20, called, sign=-1),
        row("The same in a CUDA graph", "{:,.1f} µs", 6, replayed, sign=-1),
        row("`planes` at 12x12 against Jumanji under `scan`", "{:.3g}", 10, lead),
        row("`ppo`, in millions of steps a second", "{:.3g}", 20, ppo),
    ]
    return table(["Mark", "For an H100", "Here", "Met"], rows)


def tunings(results: list[Json]) -> str:
    rows = []
    for mode in MODES:
        if tried := [result for result in results if result["mode"] == mode]:
            best = fastest(tried)
            chosen = [(key.replace("_", "-"), it) for key, it in best["tuning"].items() if it]
            flags = " ".join(f"`--{key} {value}`" for key, value in chosen) or "the default"
            rows.append(
                [f"`{mode}`", f"{best['games']:,}", millions(tried[0]), millions(best), flags]
            )
    return table(["Tuning", "Games", "Default", "Best", "With"], rows)


def crossovers(results: list[Json]) -> str:
    speed = {(it["mode"], it["games"], it["backend"]): it["steps_per_second"] for it in results}
    sizes = sorted({result["games"] for result in results})

    def ahead_from(mode: str) -> str:
        behind = [
            games for games in sizes if speed[mode, games, "gpu"] <= speed[mode, games, "cpu"]
        ]
        ahead = [games for games in sizes if games > max(behind, default=0)]
        return f"{ahead[0]:,} games" if ahead else f"not by {sizes[-1]:,} games"

    rows = [[f"`{mode}`", ahead_from(mode)] for mode in MODES if sizes]
    return table(["Mode", "`gpu` stays ahead of `cpu` from"], rows)


def arenas(results: list[Json]) -> str:
    speed = {(it["games"], it["backend"]): f"{it['turns_per_second'] / 1e6:,.1f}" for it in results}
    rows = [
        [f"{games:,} games", speed[games, "gpu"], speed.get((games, "cpu"), "")]
        for games, backend in speed
        if backend == "gpu"
    ]
    return table(["Arena: millions of turns a second, 4 snakes on 11x11", "`gpu`", "`cpu`"], rows)


def gap(gap: Json) -> str:
    lines = gap["why"].splitlines()
    # The command's error may follow a driver's chatter, and Python's follows its traceback.
    why = next((line for line in lines if line.startswith("error")), lines[-1])
    outcome = "**Failed**" if gap["is_failure"] else MISSING.capitalize()
    return f"- {outcome} in `{gap['stage']}`, {gap['what']}: {why}"
