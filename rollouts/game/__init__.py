"""The rules, teachers, rewards and Gymnasium environments."""
