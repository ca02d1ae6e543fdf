from luktao.cli import main

main(prog_name="luktao")
