import pytest

from gesture_perception.sender_clock import SettableClock


def test_lateness_needs_no_agreement_of_clocks():
    clock = SettableClock()
    assert max(clock.lateness(5e8 + t / 10 * 1.0002, t / 10) for t in range(1000)) < 0.01
    backlog = [clock.lateness(5e8 + 100.02 + t / 10, 110.0) for t in range(100)]
    assert backlog == pytest.approx([10 - t / 10 for t in range(100)], abs=0.05)


def test_a_clock_that_was_set_back_is_believed_after_a_few_seconds():
    clock = SettableClock()
    clock.lateness(1000.0, 0.0)
    ages = [clock.lateness(900.0 + t / 10, t / 10) for t in range(50)]
    assert min(ages[:30]) > 99
    assert ages[-1] < 0.1
