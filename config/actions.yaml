# What each gesture makes the robot do. docs/actions.md lists all that can be written here.
gestures:
  push: {drive: 0.5} # metres; negative backs up
  swipe_up: {drive: 0.5}
  clap: {drive: -0.25}
  swipe_down: {drive: -0.25}
  swipe_left: {turn: 90} # degrees, anticlockwise
  swipe_right: {turn: -90}
  circle_counterclockwise: {turn: 360}
  circle_clockwise: {turn: -360}
  wave: arm
  triangle: arm
  arm_cross: stop
  corner: stop
  draw_x: disarm
  square: disarm

# What changes while a task is recognised.
profiles:
  cleaning: {tool: on}
  transporting: {speed: 0.12, max_speed: 0.15, turn_speed: 45, acceleration: 0.2, turn_acceleration: 90}
