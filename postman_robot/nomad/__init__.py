"""The protocol of the Nomad 200 and the Scout: frames, a client and an emulator."""
