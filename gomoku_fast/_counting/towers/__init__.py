"""The exact counts under gravity that go by bags of towers."""
