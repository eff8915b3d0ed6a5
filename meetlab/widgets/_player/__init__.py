"""The JavaScript that shows a scene, and the form in which the scene is sent to it."""
