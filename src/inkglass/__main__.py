from inkglass.cli import main

main()
