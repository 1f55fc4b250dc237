"""LEGO Mindstorms NXT. One query is in flight at a time, and motor commands never wait for it."""

import math
from collections import deque
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Final

from robot_bridge.hardware import telegrams
from robot_bridge.hardware.driver import Battery, Driver
from robot_bridge.hardware.nxt_motor import DEGREES_S_PER_POWER, Motor
from robot_bridge.hardware.settings import MOTORS, Settings
from robot_bridge.hardware.telegrams import Answer, Brick, I2CPendingError, Query, Replies, motor, sensor
from robot_bridge.hazards import Hazard
from robot_bridge.orders import FLOOR_COLORS, Tune

Talk = Generator[float, None, Answer]

_TOP_POWER: Final = 75  # above this a loaded motor on a used battery cannot keep its speed
_FENCED_SPEED: Final = 0.12  # m/s; the floor is then read at least every 2 cm
_REPLY_S: Final = 0.25
_FIRST_REPLY_S: Final = 0.6  # a radio that has just connected is slower
_QUERY_GAP_S: Final = 0.04
_ABSENT_SENSOR_S: Final = 3.0
_SONAR_DISTANCE: Final = bytes([0x02, 0x42])  # its I2C address and register
_NO_ECHO: Final = (0, 255)
_HOLD: Final = telegrams.run_motor(telegrams.ALL_MOTORS, 0, 0)
_LAMPS: Final = {
    "off": sensor.Type.COLOR_FULL,
    "red": sensor.Type.COLOR_RED,
    "amber": sensor.Type.COLOR_RED,
    "green": sensor.Type.COLOR_GREEN,
    "blue": sensor.Type.COLOR_BLUE,
}


@dataclass
class _Poll:
    """The poll that is most overdue goes next, so a slow link stretches all periods alike."""

    read: Callable[[], Talk[float]]  # returns the seconds until it should run again
    period_s: float = 0.1
    ran_at: float = -math.inf


class Nxt(Driver):
    title = "NXT"
    advice = "Switch the brick on, and pair it with this computer (PIN 1234)."
    sees_floor = True

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        diameter = settings.wheel_diameter
        self._motors = (
            Motor(MOTORS.index(settings.left_motor), self.left, diameter, backwards=settings.left_reversed),
            Motor(
                MOTORS.index(settings.right_motor), self.right, diameter, backwards=settings.right_reversed
            ),
        )
        self._can_reset = False
        self._awaited: Replies | None = None
        self._replies: list[bytes] = []
        self._lamp = "off"
        self._notes: deque[tuple[float, bytes]] = deque()
        self._sonar_asked = False

    @property
    def top_speed(self) -> float:
        fastest = _TOP_POWER * DEGREES_S_PER_POWER * math.pi * self.settings.wheel_diameter / 360
        return min(fastest, _FENCED_SPEED) if self.watches_floor else fastest

    def converse(self) -> Iterator[float]:
        for pause_s in self._greet_and_poll():
            while self._notes and self._notes[0][0] <= self.now:
                self.send(self._notes.popleft()[1])
            yield min(pause_s, self._notes[0][0] - self.now) if self._notes else pause_s

    def receive(self, data: bytes) -> None:
        if self._awaited:
            self._replies += self._awaited.feed(data)
            if self._replies:
                self.heard_at = self.now

    def drive(self, left: float, right: float) -> None:
        speeds = zip(self._motors, (left, right), strict=True)
        self.send(b"".join(each.run(speed, can_reset=self._can_reset) for each, speed in speeds))

    def halt(self) -> None:
        self.send(_HOLD)
        for each in self._motors:
            each.note_halt()

    def take_leave(self) -> None:
        self.send(b"", then_wait_s=0.15)  # held long enough to stand, then freed to save the battery
        self.send(telegrams.coast(telegrams.ALL_MOTORS))
        self._set_sensor(self.settings.color_port, sensor.Type.COLOR_NONE)

    def set_lamp(self, color: str) -> None:
        """The sensor is either a lamp or an eye, and a fence needs the eye."""
        color = "off" if self.watches_floor else color
        if color != self._lamp:
            self._lamp, self.floor_color = color, ""
            self._set_sensor(self.settings.color_port, _LAMPS[color])

    def play(self, tune: Tune) -> None:
        milliseconds = round(900 * tune.seconds)  # a gap sets repeated notes apart
        self._notes = deque(
            (self.now + index * tune.seconds, telegrams.written(partial(_tone, round(pitch), milliseconds)))
            for index, pitch in enumerate(tune.pitches)
        )

    def _greet_and_poll(self) -> Iterator[float]:
        self.halt()
        # Make sure that this is a brick: the next request would set a Create cleaning.
        if not (yield from self._exchange(telegrams.written(Brick.get_battery_level))):
            return
        firmware = yield from self._ask(Brick.get_firmware_version)
        info = firmware and (yield from self._ask(Brick.get_device_info))
        probe = firmware and (yield from self._exchange(telegrams.reset_count(0, reply=True)))
        if not (firmware and probe):
            return
        self._can_reset = probe[2] == 0
        self.identity = f"NXT '{info[0] if info else ''}', firmware {firmware[1][0]}.{firmware[1][1]:02}"
        self._set_sensor(self.settings.touch_port, sensor.Type.SWITCH, sensor.Mode.BOOL)
        self._set_sensor(self.settings.color_port, _LAMPS[self._lamp])
        self._set_sensor(self.settings.ultrasonic_port, sensor.Type.LOW_SPEED_9V)
        for each in self._motors:
            yield from self._read_motor(each)
        self.connected = True
        polls = self._polls()
        while True:
            poll = max(polls, key=lambda poll: (self.now - poll.ran_at) / poll.period_s)
            poll.ran_at = self.now
            poll.period_s = yield from poll.read()
            if self.watches_floor and self.settings.color_port:
                yield from self._read_color()
            yield from self.wait(poll.ran_at + _QUERY_GAP_S - self.now)

    def _polls(self) -> list[_Poll]:
        sensors = [
            (self.settings.touch_port, self._read_touch),
            (self.settings.ultrasonic_port, self._read_sonar),
            (self.settings.color_port, self._read_color),
        ]
        return [
            *(_Poll(read) for port, read in sensors if port),
            *(_Poll(partial(self._read_motor, each)) for each in self._motors),
            _Poll(self._read_battery),
            _Poll(self._keep_alive),
        ]

    def _read_motor(self, each: Motor) -> Talk[float]:
        # Queries and commands share one queue, so the reply shows the commands sent before this moment.
        commanded, was_halted, port = each.wheel.commanded, not each.wheel.speed, motor.Port(each.port)
        state = yield from self._ask(lambda brick: brick.get_output_state(port))
        if state and state[0] == port:
            each.wheel.read(state[-1] * each.metres_per_degree, commanded)
            runs = state[1] and state[5] != motor.RunState.IDLE
            if runs and was_halted and not each.wheel.speed:  # the halt was garbled on its way
                self.send(telegrams.run_motor(each.port, 0, 0))
        return 0.15

    def _read_touch(self) -> Talk[float]:
        pressed = yield from self._read_sensor(self.settings.touch_port, sensor.Type.SWITCH, sensor.Mode.BOOL)
        if pressed is not None:
            self._note(Hazard.BUMP, pressed == 1)
        return 0.12

    def _read_color(self) -> Talk[float]:
        if self._lamp == "off":
            value = yield from self._read_sensor(self.settings.color_port, sensor.Type.COLOR_FULL)
            self.floor_color = dict(enumerate(FLOOR_COLORS, 1)).get(value or 0, "")
        return 0.5

    def _read_sonar(self) -> Talk[float]:
        """Ask in one turn and read in the next, by when the slow I2C bus has the answer."""
        port = sensor.Port(self.settings.ultrasonic_port - 1)
        self._sonar_asked = not self._sonar_asked
        if self._sonar_asked:
            yield from self._ask(lambda brick: brick.ls_write(port, _SONAR_DISTANCE, 1))
            return 0.1
        reading = yield from self._ask(partial(_sonar_reply, port))
        if reading == b"":
            self._sonar_asked = True
            return 0.1
        self.range = math.nan if not reading else math.inf if reading[-1] in _NO_ECHO else reading[-1] / 100
        self._note(Hazard.OBSTACLE, self.range < self.settings.obstacle_distance)
        if not reading:
            self._set_sensor(self.settings.ultrasonic_port, sensor.Type.LOW_SPEED_9V)
        return 0.15 if reading else _ABSENT_SENSOR_S

    def _read_battery(self) -> Talk[float]:
        if millivolts := (yield from self._ask(Brick.get_battery_level)):
            self.battery = Battery(millivolts / 1000)
        return 3.0

    def _keep_alive(self) -> Talk[float]:
        """Nothing else stops the brick from switching itself off, at the soonest after two minutes."""
        yield from self._ask(Brick.keep_alive)
        return 10.0

    def _read_sensor(
        self, port: int, kind: sensor.Type, mode: sensor.Mode = sensor.Mode.RAW
    ) -> Talk[int | None]:
        values = yield from self._ask(lambda brick: brick.get_input_values(sensor.Port(port - 1)))
        if not values or values[0].value != port - 1:
            return None
        if values[3] != kind:  # starting or ending a program on the brick resets it
            if port != self.settings.color_port or self._lamp == "off":
                self._set_sensor(port, kind, mode)
            return None
        return values[7] if values[1] else None

    def _set_sensor(self, port: int, kind: sensor.Type, mode: sensor.Mode = sensor.Mode.RAW) -> None:
        if port:
            self.send(
                telegrams.written(lambda brick: brick.set_input_mode(sensor.Port(port - 1), kind, mode))
            )

    def _note(self, hazard: Hazard, active: bool) -> None:
        self.hazards = self.hazards | {hazard} if active else self.hazards - {hazard}

    def _ask(self, call: Callable[[Brick], Answer]) -> Talk[Answer | None]:
        query = Query(call)
        reply = yield from self._exchange(query.request)
        try:
            return query.answer(reply) if reply else None
        except telegrams.REFUSALS:
            return None

    def _exchange(self, request: bytes) -> Talk[bytes | None]:
        self._awaited, self._replies = Replies(request), []
        self.send(request)
        yield from self.wait(_REPLY_S if self.connected else _FIRST_REPLY_S, lambda: self._replies)
        self._awaited = None
        return self._replies[-1] if self._replies else None


def _tone(hertz: int, milliseconds: int, brick: Brick) -> None:
    brick.play_tone(hertz, milliseconds)


def _sonar_reply(port: sensor.Port, brick: Brick) -> bytes:
    try:
        return brick.ls_read(port)
    except I2CPendingError:
        return b""


DRIVER: Final = Nxt
