import { expose } from "comlink";

import { layOut } from "./layOut";

expose(layOut);
