from fsbench.cli.main import publish_main

if __name__ == "__main__":
    publish_main()
