"""The settings in which stories take place. A word serves once in a theme, so that no two names can clash."""

from typing import NamedTuple


class Theme(NamedTuple):
    title: str
    actors: str
    places: str  # that one part should use at a time
    stores: str  # that one part fills and another empties
    devices: str
    deals: str  # that two parts must agree on
    records: str  # that are cached
    filling: str = "writing"
    emptying: str = "reading"

    def words(self, kind: str) -> list[str]:
        return [word.strip() for word in getattr(self, kind).split(",")]


# fmt: off
THEMES = (
    Theme("storage service", "backup, compactor, indexer, uploader, scrubber", "disk, journal, catalog, volume",
          "buffer, spool, outbox", "tape drive, cold shelf, encoder", "migration, snapshot, merge",
          "manifest, schema, quota"),
    Theme("factory cell", "robot, crane, shuttle, gantry, forklift", "bay, aisle, lift, turntable",
          "tray, hopper, pallet", "press, welder, oven", "changeover, batch, delivery",
          "recipe, drawing, schedule", "loading", "unloading"),
    Theme("chip", "core, modem, decoder, debugger, camera", "bus, scratchpad, port, crossbar",
          "mailbox, fifo, frame", "radio, accelerator, codec", "reset, retune, handover",
          "page table, clock plan, keymap"),
    Theme("rail yard", "tram, shunter, railcar, express, snowplough", "bridge, tunnel, junction, platform",
          "wagon, tender, flatcar", "wash, fuel pump, weighbridge", "coupling, diversion, swap",
          "timetable, route map, speed list", "loading", "unloading"),
    Theme("build farm", "builder, tester, deployer, linter, publisher", "workspace, sandbox, registry, database",
          "artifact, report, bundle", "emulator, test rig, signer", "release, rollout, upgrade",
          "lockfile, config, changelog"),
    Theme("laboratory", "pipettor, sampler, sorter, courier, stacker", "bench, hood, airlock, balance",
          "rack, plate, cassette", "centrifuge, laser, incubator", "assay, transfer, dilution",
          "worklist, protocol, calibration", "filling", "emptying"),
    Theme("web shop", "checkout, importer, mailer, auditor, reporter", "ledger, inventory, session, index",
          "feed, invoice, digest", "printer, gateway, scanner", "payment, refund, order",
          "price list, tariff, profile"),
    Theme("harbour", "ferry, tug, barge, dredger, trawler", "channel, berth, basin, slipway",
          "container, silo, tank", "winch, ramp, hoist", "tow, crossing, charter",
          "chart, tide table, roster", "filling", "emptying"),
)
# fmt: on

# Steps that touch nothing shared: what a part does, and what it then is.
CHORES = (
    ("wakes up", "awake"),
    ("checks in", "checked in"),
    ("loads the settings", "configured"),
    ("runs the self test", "tested"),
    ("picks the next job", "assigned"),
    ("plans the work", "prepared"),
    ("notes the time", "timed"),
    ("reports progress", "accounted for"),
)
ONLY_AT_FIRST = ("wakes up", "checks in")
SECOND_THOUGHTS = ("calls off the round", "goes back to rest", "stands down")  # from a chore, back to idle
LAST_CHORES = ("logs the outcome", "tidies up", "signs the logbook")
