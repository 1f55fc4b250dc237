# The stack, described once. `ros2 launch gesture_bringup robot.launch.py` and `gesture run` both start it.
#
# A node starts if its `when` is set. `$name` is the argument of that name, or a value that
# gesture_bringup/graph/settings.py derives from the arguments. Parameters that come out empty are left to
# the parameter file and the node's own defaults.

arguments:
  sensor:
    metavar: SOURCE
    about: >-
      Where motion comes from: demo, phone, a camera's number, a video file, kinect, rgbd, rgb, azure, tf, or
      topics (somebody else publishes). Join phone and a camera with +. If empty: the demo in a loop, or
      topics once a bag, model, port or real robot is named.
  mirrored: {default: false, about: The camera's picture is a mirror image.}
  app: {metavar: APP, about: "A phone app to take motion from, instead of the phone page. See docs/phone.md."}
  host: {metavar: ADDRESS, about: The address on which the phone page is served.}
  certificate: {metavar: FILE, about: "The phone page's HTTPS certificate. If empty: one made on first use."}
  key: {metavar: FILE, about: That certificate's private key.}
  bag: {metavar: FILE, about: "A bag or recording to play. BAG:/topic names one of several sensor topics."}
  rate: {default: 1.0, within: [0.05, 1000], about: How many times faster than real time the bag plays.}
  loop: {default: false, about: Play the bag or the demo again and again.}
  model: {metavar: MODEL, about: "The gesture model: a file, or builtin-left for the left hand. If empty: builtin."}
  tasks: {metavar: MODEL, about: "The task model file. If empty: builtin."}
  takes: {metavar: FOLDER, about: "The gesture folder that teaching fills. If empty: one in the user's data folder."}
  robot: {default: create2, about: "The robot; none publishes cmd_vel."}
  port: {metavar: DEVICE, about: "The robot's serial device or address. If empty: the robot is simulated."}
  actions: {metavar: YAML, about: "The actions file. If empty: the shipped one."}
  armed: {default: false, about: Arm the robot at the start.}
  record: {metavar: BAG, about: A new bag to record the run in.}
  picture: {metavar: FILE, about: A picture file in which the robot's path is saved at the end.}
  params_file: {metavar: YAML, about: A ROS parameter file for the nodes.}
  namespace: {metavar: NAME, about: The namespace of all nodes and topics.}
  nodes: {metavar: NAMES, about: "The nodes to start on this host, separated by commas. If empty: all that are needed."}
  network: {default: false, about: "Discover nodes on other hosts. Anyone on the network can then drive."}
  use_sim_time: {default: false, about: Follow /clock. Playing a bag sets this.}
  rviz: {default: false, about: Open RViz.}
  json: {default: false, about: Print one JSON object a line.}

nodes:
  bridge:
    module: robot_bridge.ros.bridge
    when: $bridged
    parameters: {robot: $robot, port: $port, wait_for_port_s: $wait_for_port_s}
  pilot:
    module: robot_bridge.ros.pilot
    parameters:
      {robot: $robot, simulated: $simulated, armed: $armed, actions: $actions, taught_actions: $taught_actions}
  recognizer:
    module: gesture_hmm.ros.recognizer
    parameters: {model: $model, tasks: $tasks, takes: $takes}
  player:
    module: gesture_bringup.ros.player
    when: $playing
    ends_the_run: true
    parameters: {file: $bag, rate: $rate, loop: $loop, clock: $own_clock, wait_for: $listeners}
  skeleton:
    module: gesture_perception.ros.skeleton
    when: $camera
    ends_the_run: true
    parameters: {source: $camera, mirrored: $mirrored, wait_for: $listeners}
  phone:
    module: gesture_bringup.ros.phone
    when: $phone
    parameters:
      {takes: $takes, host: $host, app: $app, certificate: $certificate, key: $key, json: $json, wait_for: $listeners}
  console:
    module: gesture_bringup.ros.console
    parameters: {takes: $takes, host: $console_host, performer: $demo, json: $json}
  monitor:
    module: gesture_bringup.ros.monitor
    parameters: {picture: $picture, json: $json}
  recorder:
    module: gesture_bringup.ros.recorder
    when: $record
    parameters: {bag: $record}

# Other programs. They end after the nodes, so that a bridge can still halt its simulated robot.
programs:
  simulator:
    when: $simulated
    command: [$python, -m, robot_bridge.sim, --robot, $robot, --link, $port]
  rviz:
    when: $rviz
    optional: true
    command: [rviz2, -d, $rviz_file, --ros-args, -r, $namespace_rule]

# A played bag's clock stays in its namespace, so that it cannot disturb a second stack.
remaps:
  - {when: $own_clock, from: /clock, to: clock}
