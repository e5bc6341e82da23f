from pgmbench.cli import main

main(prog_name="pgmbench")
