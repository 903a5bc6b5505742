from grabcat.cli import main

main(prog_name="grabcat")
