"""The RL Loop: find out why a policy loses, practise that, and verify the cure."""
