"""Started by a bridge node, which passes its pipes as arguments and the job on standard input."""

import pickle
import sys

from robot_bridge.keeper.pipes import Pipes
from robot_bridge.keeper.process import keep

keep(pickle.load(sys.stdin.buffer), Pipes(int(sys.argv[1]), int(sys.argv[2])))
