"""Who gets in, alone and in a classroom, and the pages for letting them."""
