from pgmbench.cli import program

program()
