#ifdef ONLY_HERE
#error the flag is for another file
#endif
