import queue
import signal
from contextlib import closing

from gesture_hmm.live.learner import Learner
from gesture_hmm.model import Model
from gesture_perception.errors import InputError
from gesture_perception.performer import Performer, synthetic_lessons
from support.runs import write_takes


def test_it_learns_what_is_there_now_and_outlives_bad_takes_and_a_kill(tmp_path):
    Model.fit(synthetic_lessons("phone", ["square", "corner"])).save(base := tmp_path / "base.model")
    takes, learnt, prepared = tmp_path / "takes", queue.SimpleQueue(), queue.SimpleQueue()

    def learn():
        learner.learn(learnt.put)
        return learnt.get(timeout=60)

    with closing(Learner([str(base), "builtin", str(takes)], prepared.put)) as learner:
        write_takes(takes, synthetic_lessons("phone", ["triangle"]).takes)
        triangle = Performer(0).take("triangle", "phone")
        assert learn()[0].classify(triangle).best == "triangle"
        assert prepared.get(timeout=60).classify(triangle).best == "triangle"

        (bad := takes / "triangle/bad.csv").write_text("no recording")
        assert "bad.csv" in str(learn())
        bad.unlink()

        (doomed := learner.start()).send_signal(signal.SIGSTOP)
        learner.learn(learnt.put)
        doomed.kill()
        assert isinstance(learnt.get(timeout=60), InputError)
        doomed.wait()
        assert "triangle" in learn()[0].gestures
        process = learner.start()
    assert process.poll() is not None
