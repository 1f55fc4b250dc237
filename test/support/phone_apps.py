"""The messages of the streaming apps, as their makers document them, and mocks of the two that serve."""

import asyncio
import contextlib
import json
import time

from aiohttp import web

ACCELERATION = [0.5, 6.0, 7.5]
GRAVITY = [0.0, 6.5, 7.0]
ROTATION = [0.1, -0.2, 0.3]
ACCELEROMETER, GYROSCOPE = "android.sensor.accelerometer", "android.sensor.gyroscope"


def sensor_server_message(t, sensor=ACCELEROMETER, typed=True):
    values = ACCELERATION if sensor == ACCELEROMETER else ROTATION
    message = {"accuracy": 3, "timestamp": round(t * 1e9), "values": values}
    return json.dumps(message | ({"type": sensor} if typed else {}))


def sensor_logger_batch(number, times, sign=1, names=("accelerometer", "gravity", "gyroscope"), session="s"):
    values = {
        "accelerometer": [sign * (total - pull) for total, pull in zip(ACCELERATION, GRAVITY, strict=True)],
        "gravity": [sign * pull for pull in GRAVITY],
        "totalacceleration": ACCELERATION,
        "gyroscope": ROTATION,
    }
    payload = [
        {"name": name, "time": round(t * 1e9), "values": dict(zip("xyz", values[name], strict=True))}
        for name in names
        for t in times
    ]
    payload.append({"name": "battery", "time": 0, "values": {"batteryLevel": 0.5}})
    return {"messageId": number, "sessionId": session, "deviceId": "d", "payload": payload}


def phyphox_answer(query, times, acceleration=ACCELERATION, measuring=True, session="s"):
    """What `/get` answers in the experiment "Acceleration with g"."""
    buffers = {"acc_time": times} | {
        f"acc{axis}": [value] * len(times) for axis, value in zip("XYZ", acceleration, strict=True)
    }
    answer = {}
    for name in buffers.keys() & query.keys():
        threshold, _, reference = query[name].partition("|")
        mode, values = "single", buffers[name][-1:] or [None]
        if threshold:
            pairs = zip(buffers[name], buffers[reference or name], strict=True)
            mode, values = "partial", [value for value, key in pairs if key > float(threshold)]
        answer[name] = {"size": 0, "updateMode": mode, "buffer": values}
    status = {"session": session, "measuring": measuring, "timedRun": False, "countDown": 0}
    return {"buffer": answer, "status": status}


class MockSensorServer:
    def __init__(self, gyroscope=True):
        self.sensors = [ACCELEROMETER, GYROSCOPE] if gyroscope else [ACCELEROMETER]
        self.running = True
        self.routes = [web.get("/sensor/connect", self._connect), web.get("/sensors/connect", self._connect)]

    async def _connect(self, request):
        several = request.path == "/sensors/connect"
        wanted = json.loads(request.query["types"]) if several else [request.query["type"]]
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        if not set(wanted) <= set(self.sensors):
            await socket.close(code=4001)
        with contextlib.suppress(ConnectionError):
            while self.running and not socket.closed:
                for sensor in reversed(wanted):
                    await socket.send_str(sensor_server_message(81234 + time.monotonic(), sensor, several))
                await asyncio.sleep(0.02)
        await socket.close(code=4004)
        return socket


class MockPhyphox:
    def __init__(self):
        self.running = True
        self._began = None
        self.routes = [web.get("/control", self._control), web.get("/get", self._get)]

    async def _control(self, request):
        if request.query["cmd"] == "start":
            self._began = self._began or time.monotonic()
        return web.json_response({"result": True})

    async def _get(self, request):
        count = int((time.monotonic() - self._began) * 50) if self._began else 0
        measuring = self.running and self._began is not None
        times = [index / 50 for index in range(count)]
        return web.json_response(phyphox_answer(dict(request.query), times, measuring=measuring))
