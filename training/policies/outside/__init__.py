"""Agents that were made elsewhere: Python bots, ONNX models and Stable-Baselines3 models."""
