"""A run of pull requests on one machine, whose installed files outlast each job."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from ..support import needs, posix_only
from .project import CLONES, FAULTS, SET_UPS, TASKS, Project

faults = st.dictionaries(st.sampled_from(sorted(TASKS)), st.sampled_from(FAULTS), max_size=2)


class PullRequests(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.project, self.at_base = Project(Path(tempfile.mkdtemp(dir=".")).resolve()), {}

    @rule(
        planted=faults,
        keeps_old=st.booleans(),
        set_up=st.sampled_from(sorted(SET_UPS)),
        clone=st.sampled_from(sorted(CLONES)),
        is_merged=st.booleans(),
    )
    def pull_request(self, planted, keeps_old, set_up, clone, is_merged):
        project, at_base = self.project, self.at_base
        now = at_base | planted if keeps_old and len(at_base) < 2 else planted
        project.propose(now, clone)
        before = project.state()
        locates = "pip" not in set_up  # pip is slow
        code, report, log = project.check(SET_UPS[set_up], "--max-regression", 1, "--locate", 120 * locates)

        def new(fault):
            return [task for task in TASKS if now.get(task) == fault and at_base.get(task) != fault]

        assert report["baseline"]["newly_wrong"] == new("wrong"), log
        assert report["baseline"]["new_crashes"] == new("crash")
        assert report["baseline"]["newly_failing"] == [task for task in TASKS if task in now and task not in at_base]
        assert report["baseline"]["newly_passing"] == [task for task in TASKS if task in at_base and task not in now]
        assert code == bool(new("wrong") or new("crash"))
        assert {each["commit"] for each in report["culprits"]} == ({project.head} if code and locates else set()), log
        assert "nothing was compared" not in report["reason"]
        assert project.installed_version(SET_UPS[set_up]) == project.versions
        assert project.state() == before
        if is_merged:
            project.merge(now)
            self.at_base = now


@needs("git")
@needs("make")
@needs("cmake")
@posix_only
@pytest.mark.slow
def test_each_side_is_judged_by_its_own_code():
    run_state_machine_as_test(PullRequests, settings=settings(max_examples=3, stateful_step_count=5))
