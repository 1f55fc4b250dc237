from gesture_bringup.cli import main

main(prog_name="gesture")
