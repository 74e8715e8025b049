"""From a photo to the seams and pieces of a panel."""
