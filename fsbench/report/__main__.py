from fsbench.cli.main import report_main

if __name__ == "__main__":
    report_main()
