"""Files in and out: Datapad JSON, stat blocks and other tools' exports."""
