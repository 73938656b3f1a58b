// Linking this into a program that has its own main would be an error.
int main() {}
