/** Programs that know nothing of checkpoints, and hold all kinds of things across their MPI calls. */
package programs.images;
