from rayqc.cli.main import run

run()
